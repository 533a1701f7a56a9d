"""PostgreSQL, where smelt runs as `builder`, who owns the database and is no superuser."""

import contextlib
import subprocess

import psycopg2
import psycopg2.extensions

from engines import targets
from support.project import ROOT, Project

PASSWORD = "tin & copper@9/1"
BOOLEAN = 16
DUCKDB_SPELLINGS = {"NUMERIC": "DECIMAL", "TEXT": "VARCHAR", "DOUBLE PRECISION": "DOUBLE",
                    " WITHOUT TIME ZONE": "", "CHARACTER VARYING": "VARCHAR"}

psycopg2.extensions.string_types.clear()  # every value stays the server's text


class Connection:
    def __init__(self, **options):
        self.handle = psycopg2.connect(**options, options="-c search_path=main,public")
        self.handle.autocommit = True

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.handle.close()

    def execute(self, sql):
        """Run statements, and return the last one's rows."""
        with self.handle.cursor() as cursor:
            cursor.execute(sql)
            words = [{"t": "true", "f": "false"} if column.type_code == BOOLEAN else {}
                     for column in cursor.description or []]
            return [[known.get(cell, cell) for known, cell in zip(words, row)]
                    for row in (cursor.fetchall() if words else [])]


@contextlib.contextmanager
def server():
    """The options that connect as the superuser."""
    command = [ROOT / "scripts/with-postgres", "-c", "fsync=off"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        url = process.stdout.readline().decode().strip()
        assert url, "the server did not start"
        admin = psycopg2.extensions.parse_dsn(url)
        with Connection(**admin) as connection:
            connection.execute(f"CREATE ROLE analyst; CREATE ROLE steward; "
                               f"CREATE ROLE builder LOGIN PASSWORD '{PASSWORD}' IN ROLE steward")
        yield admin


class PostgresProject(Project):
    def __init__(self, root, admin):
        super().__init__(root)
        self.admin = admin | {"dbname": "shop"}
        self.login = self.admin | {"user": "builder", "password": PASSWORD}

    def base_files(self, is_dbt):
        target = {"type": "postgres", "schema": "main", "port": int(self.admin["port"])}
        return targets.base_files(self.login | target, is_dbt)

    def connect(self, as_admin=False):
        return Connection(**(self.admin if as_admin else self.login))

    def execute(self, sql):
        with self.connect() as connection:
            return connection.execute(sql)

    def rows(self, select):
        """As the superuser sees them."""
        with self.connect(as_admin=True) as connection:
            return connection.execute(select)

    def dump(self):
        """Every definition in the database. Some releases add a random key, after a backslash."""
        command = ["pg_dump", "--schema-only", psycopg2.extensions.make_dsn(**self.admin)]
        lines = subprocess.check_output(command, text=True).splitlines()
        return [line for line in lines if not line.startswith("\\")]

    def columns(self, table):
        columns = dict(self.rows(
            f"SELECT attname, upper(format_type(atttypid, atttypmod)) FROM pg_attribute WHERE "
            f"attrelid = '{table}'::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum"))
        for ours, theirs in DUCKDB_SPELLINGS.items():
            columns = {name: kind.replace(ours, theirs) for name, kind in columns.items()}
        return columns


def project(admin, root):
    with Connection(**admin) as connection:
        connection.execute("DROP DATABASE IF EXISTS shop (FORCE)")
        connection.execute("CREATE DATABASE shop OWNER builder STRATEGY file_copy")
    return PostgresProject(root, admin)
