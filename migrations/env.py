"""Run by asknext.store.migrate, inside the transaction that it has opened."""

from alembic import context

from asknext.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    # Gives constraints the same names on every database.
    target_metadata=metadata,
    transactional_ddl=True,
)
context.run_migrations()
