"""What is for sale, the builds that can be made of it, and their prices. Every question about prices starts here."""
