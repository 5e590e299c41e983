"""A campus in PyBullet, with its robot and its scripted teacher."""
