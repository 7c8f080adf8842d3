#!/usr/bin/python3
"""Splits a bill. It has one bug, on purpose: try it with 0 people."""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

TIPS = {"No tip": 0, "10%": 0.10, "20%": 0.20}


class SplitBill(Gtk.Window):
    def __init__(self, receipts=None):
        super().__init__(title="Split the Bill", border_width=16)
        self.receipts = receipts
        self.amount = Gtk.Entry(hexpand=True)
        self.people = Gtk.Entry(text="2")
        self.tip = Gtk.ComboBoxText()
        for name in TIPS:
            self.tip.append_text(name)
        self.tip.set_active(0)
        self.result = Gtk.Label(label="Enter an amount")
        button = Gtk.Button(label="Split")
        button.connect("clicked", self.split)

        grid = Gtk.Grid(row_spacing=8, column_spacing=12)
        fields = {"Amount": self.amount, "People": self.people, "Tip": self.tip}
        for row, (caption, field) in enumerate(fields.items()):
            grid.attach(Gtk.Label(label=caption, xalign=0, mnemonic_widget=field), 0, row, 1, 1)
            grid.attach(field, 1, row, 1, 1)
        grid.attach(button, 0, 3, 2, 1)
        grid.attach(self.result, 0, 4, 2, 1)
        self.add(grid)

    def split(self, _button):
        total = float(self.amount.get_text()) * (1 + TIPS[self.tip.get_active_text()])
        share = total / int(self.people.get_text())
        self.result.set_text(f"Each pays {share:.2f}")
        if self.receipts:
            with open(self.receipts, "a") as file:
                print(f"{share:.2f}", file=file)


# Usage: split_bill.py [file to add each share to]
window = SplitBill(*sys.argv[1:])
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
