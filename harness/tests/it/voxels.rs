//! Voxels.
