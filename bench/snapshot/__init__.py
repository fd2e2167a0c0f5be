"""The programs and the FlatBuffers schemas of the snapshot benchmark."""
