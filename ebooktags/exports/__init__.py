"""Sending the catalogue on: as a table, as ONIX, or packed into a retailer's budget."""

#: Past this many days, an ONIX record's prices and availability are likely to have moved on.
OLD_RECORD = 30
