"""Figures and the HTML page. They read a result's tables, and nothing else."""
