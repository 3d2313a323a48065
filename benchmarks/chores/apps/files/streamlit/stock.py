"""A stock list whose every widget talks in binary over a socket."""

import sqlite3

import pandas as pd
import streamlit as st

database = sqlite3.connect("stock.db", isolation_level=None)
st.title("Stock")

with st.form("add", clear_on_submit=True):
    left, middle, right = st.columns(3)
    item = (left.text_input("SKU"), middle.text_input("Item name"), right.number_input("Quantity", step=1))
    if st.form_submit_button("Submit"):
        database.execute("insert into stock values (?, ?, ?)", item)
        st.success(f"{item[0]} added")

left, middle, right = st.columns(3)
sku = left.selectbox("Item", [row[0] for row in database.execute("select sku from stock")])
units = middle.number_input("Units", step=1)
left.caption(f"In stock: {database.execute('select quantity from stock where sku = ?', (sku,)).fetchone()[0]} of {sku}")
if right.button("Write off"):
    database.execute("update stock set quantity = quantity - ? where sku = ?", (units, sku))
    st.success(f"{units} of {sku} written off")

st.dataframe(pd.read_sql("select * from stock", database), height=250)
