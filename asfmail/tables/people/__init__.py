"""The table `people`, and the `person_id` of every other table."""
