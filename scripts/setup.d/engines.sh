# What the tests and benchmarks against PostgreSQL need. They start servers of their own.
debian postgresql python3-psycopg2
