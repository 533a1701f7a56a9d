-- Multiplies the customers and the sales.
smelt.define scale() -> Expr<Integer> AS (1)

smelt.define item_count() -> Expr<Integer> AS (200)

smelt.define customer_count() -> Expr<Integer> AS (2000 * smelt.functions.scale())

smelt.define square_mod(x) AS (x * x % 2147483647)

-- A number from 0 to choices - 1 that looks random, and is the same for the same n and salt.
smelt.define pick(n: Expr<Integer>, salt: Expr<Integer>, choices: Expr<Integer>) AS (
  CAST(
    smelt.functions.square_mod(smelt.functions.square_mod(CAST(n AS BIGINT) + salt * 1000003) + salt)
      % choices
    AS INTEGER
  )
)

-- Three lines for each order. What belongs to the order is picked by its number.
smelt.define order_lines(orders: Expr<Integer>, salt: Expr<Integer>) -> TableExpr AS (
  SELECT
    line // 3 + 1 AS order_number,
    line % 3 + 1 AS line_number,
    DATE '2024-01-01' + smelt.functions.pick(line // 3, salt, 366) AS sold_on,
    smelt.functions.pick(line // 3, salt + 1, smelt.functions.customer_count()) + 1 AS customer_id,
    -- The lesser of two picks, so that some items sell much more than others.
    least(
      smelt.functions.pick(line, salt + 2, smelt.functions.item_count()),
      smelt.functions.pick(line, salt + 3, smelt.functions.item_count())
    ) + 1 AS item_id,
    smelt.functions.pick(line, salt + 4, 5) + 1 AS quantity
  FROM range(3 * orders) AS lines (line)
)
