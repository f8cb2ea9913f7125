"""The shape of each generated table."""

from dataclasses import replace

from bench.workloads import prose, values
from bench.workloads.values import Array, Column, Struct, Table

_COUNTRIES = values.codes("US", "DE", "GB", "FR", "JP", "BR", "IN", "PL", "KR", "NL", "MX", "SE")

ORDERS = Table(
    (
        Column("order_id", "STRING", values.prefixed("ORD-", values.serial)),
        Column("customer_id", "BIGINT", values.keys(2_000_000)),
        Column("qty", "INT", values.counts(4), null_share=0.01),
        Column("country", "STRING", _COUNTRIES, null_share=0.005),
        Column("price", "DECIMAL(10,2)", values.prices),
        Column("weight", "DOUBLE", values.measures(6), null_share=0.03),
        Column("ship_date", "DATE", values.dates, null_share=0.05),
        Column("order_ts", "TIMESTAMP", values.timestamps),
        Column("paid", "BOOLEAN", values.flags),
    ),
    rows_per_batch=50_000,
)

_CUSTOMER = (
    Column("id", "BIGINT", values.keys(2_000_000)),
    Column("name", "STRING", values.prefixed("Customer ", values.keys(200_000))),
    Column("country", "STRING", _COUNTRIES, null_share=0.005),
    Column("since", "DATE", values.dates, null_share=0.05),
)
_ITEM = (
    Column("sku", "STRING", values.prefixed("SKU-", values.keys(20_000))),
    Column("quantity", "INT", values.counts(4)),
    Column("price", "DECIMAL(10,2)", values.prices),
)
_TAGS = values.codes("web", "mobile", "gift", "express", "promo", "b2b", "fragile", "pickup")

NESTED_ORDERS = (
    Column("order_id", "STRING", values.prefixed("ORD-", values.serial)),
    Column("order_ts", "TIMESTAMP", values.timestamps),
    Struct("customer", _CUSTOMER),
    Array("items", Struct("item", _ITEM), mean_length=3),
    Array("tags", Column("tag", "STRING", _TAGS), mean_length=2),
    Column("paid", "BOOLEAN", values.flags),
)

REVIEWS = Table(
    (
        Column("review_id", "BIGINT", values.serial),
        Column("created", "TIMESTAMP", values.timestamps),
        Column("language", "STRING", prose.languages),
        Column("title", "STRING", prose.quoted_text(4), null_share=0.1),
        Column("body", "STRING", prose.quoted_text(45)),
        Column("votes", "INT", values.counts(6)),
    ),
    rows_per_batch=5_000,
    multi_line=True,
)

_READING = (
    Column("count", "INT", values.counts(200), null_share=0.02),
    Column("level", "DOUBLE", values.measures(3), null_share=0.05),
    Column("state", "STRING", values.codes("ok", "idle", "warm", "busy", "off", "fault")),
    Column("cost", "DECIMAL(10,2)", values.prices, null_share=0.1),
    Column("part", "BIGINT", values.keys(5_000)),
    Column("errors", "INT", values.counts(1.5), null_share=0.4),
    Column("on", "BOOLEAN", values.flags),
    Column("ratio", "DOUBLE", values.measures(5)),
    Column("checked", "DATE", values.dates, null_share=0.2),
)

READINGS = Table(
    (
        Column("reading_id", "BIGINT", values.serial),
        Column("taken", "TIMESTAMP", values.timestamps),
        *(replace(column, name=f"{column.name}_{n}") for n in range(22) for column in _READING),
    ),
    rows_per_batch=5_000,
)
