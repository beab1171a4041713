"""Experiments: replicates of treatments, their measures, statistics and reports."""
