# What we expect of the partner's order file. `make demo` loads one against it.
columns:
  - {name: order_id, type: STRING, required: true}
  - {name: customer_id, type: STRING}
  - {name: product, type: STRING}
  - {name: qty, type: INT, aliases: [quantity]}
  - {name: unit_price, type: "DECIMAL(10,2)"}
  - {name: country, type: STRING}
  - {name: order_ts, type: TIMESTAMP}
warn_above: 1%
fail_above: 10%
