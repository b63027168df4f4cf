"""Files and X's messages enter; rows of the warehouse's posts and quarantine tables leave."""
