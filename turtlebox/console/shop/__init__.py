"""From the shop and back to it: importing orders, and packing parcels."""
