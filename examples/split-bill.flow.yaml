# Run it from Test Explorer, or with `computer-use run examples`.
version: 1
name: Splits a bill with a tip
steps:
  - do: launch
    app: ./split_bill.py
  - do: fill
    name: Amount
    text: 90
  - do: fill
    name: People
    text: 4
  - do: select
    name: Tip
    option: 20%
  - do: click
    name: Split
    expect:
      - text: Each pays 27.00
