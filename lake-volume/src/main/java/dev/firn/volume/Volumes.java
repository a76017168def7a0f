package dev.firn.volume;

import dev.firn.api.ObjectCollection;

/** The external volumes of a lakehouse. A spec that is read back has the volume's keys only for its owner. */
public interface Volumes extends ObjectCollection<VolumeSpec, VolumeSpec> {}
