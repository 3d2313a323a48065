"""What only PostgreSQL needs. It is no part of the data, so it is neither moved nor backed up."""

from sqlalchemy import Column, DateTime, MetaData, Table, Text

own_metadata = MetaData()

data_folder = Table("data_folder", own_metadata, Column("id", Text, primary_key=True))

processes = Table(
    "live_processes",
    own_metadata,
    Column("id", Text, primary_key=True),
    # When the server had started, as the process last took its lock.
    Column("server_start", DateTime(timezone=True), nullable=False),
)
