"""What people hear of, on the site and by mail."""
