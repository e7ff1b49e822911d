"""Who took part in an event, judged by what they wrote while it was on."""
