"""The protobuf messages that sdk/python/generate writes."""
