"""People, roles and consent."""
