"""Label files and filled sample sheets enter; stored labels and the workspace's classifier leave."""
