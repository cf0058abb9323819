"""The training hall: drills, dealing practice, trainees' records and the instructor's reports."""
