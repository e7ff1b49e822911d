"""What results and problems say, in English and Japanese."""
