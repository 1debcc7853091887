"""What tokens cost, and what a usage log says was spent."""
