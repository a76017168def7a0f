/** Where files are kept: the locations of external volumes and stages, and the keys that open them. */
package dev.firn.volume;
