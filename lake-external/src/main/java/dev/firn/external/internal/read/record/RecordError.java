package dev.firn.external.internal.read.record;

import dev.firn.api.ErrorCode;
import java.util.Optional;

/**
 * Why a record is rejected.
 *
 * @param spot where, if that is known without reading the file again
 * @param column the name of the column whose value failed; empty if the record is malformed
 * @param field the position of the field that the value came from; 0 if there is none
 */
public record RecordError(
        ErrorCode code, String text, String remedy, Optional<Records.Spot> spot, String column, int field) {}
