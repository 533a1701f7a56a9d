-- A percentage with one decimal, or NULL of nothing.
smelt.define percent(part: Expr<Numeric>, whole: Expr<Numeric>) -> Expr<Double> AS (
  round(100 * CAST(part AS DOUBLE) / NULLIF(whole, 0), 1)
)

smelt.define month_of(day: Expr<Date>) -> Expr<Date> AS (CAST(date_trunc('month', day) AS DATE))
