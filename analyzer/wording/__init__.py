"""Every verdict, note, caption and table, each written from a result."""
