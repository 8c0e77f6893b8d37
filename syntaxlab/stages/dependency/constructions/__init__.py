"""The steps of notebook 09: counting named constructions in dependency trees."""
