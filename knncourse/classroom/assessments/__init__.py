"""What grading found in each submission. Every page and every mark is made from this record."""
