"""Adds the parties, and puts the first-run wizard away."""

from trytond.config import config
from trytond.pool import Pool
from trytond.transaction import Transaction

config.update_etc("trytond.conf")
Pool.start()
pool = Pool("erp")
pool.init()
trees, trades = ("Alder", "Birch", "Cedar", "Damson", "Elm"), ("Foods", "Tools", "Print", "Metals")
with Transaction().start("erp", 0) as transaction:
    pool.get("party.party").create([{"name": f"{trees[n % 5]} {trades[n % 4]} {100 + n}"} for n in range(120)])
    wizard_steps = pool.get("ir.module.config_wizard.item")
    wizard_steps.write(wizard_steps.search([]), {"state": "done"})
    transaction.commit()
