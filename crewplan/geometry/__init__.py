"""Floors, sight lines and routes."""
