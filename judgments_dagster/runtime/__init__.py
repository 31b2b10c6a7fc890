"""What the machine provides: worker processes, downloaded programs and digests."""
