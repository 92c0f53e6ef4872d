from imapsort.cli import launch

launch()
