package dev.firn.catalog.spi.served;

import dev.firn.api.ErrorCode;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** Works out what a client's commit makes of a table. That touches no file, so any failure is the request's. */
final class ClientUpdates {
    private ClientUpdates() {}

    /** The base is null for a table that the commit creates. */
    static TableMetadata apply(
            @Nullable TableMetadata base, List<UpdateRequirement> requirements, List<MetadataUpdate> updates) {
        try {
            requirements.forEach(requirement -> requirement.validate(base));
            TableMetadata.Builder next = base == null ? empty(updates) : TableMetadata.buildFrom(base);
            updates.forEach(update -> update.applyTo(next));
            return Objects.requireNonNull(next.build());
        } catch (RetryableValidationException e) {
            throw new CommitFailedException(e, "%s", e.getMessage());
        } catch (NullPointerException | ClassCastException | IllegalStateException e) {
            // Iceberg takes it for granted that a request is complete, and fits the table.
            throw ErrorCode.INVALID_ARGUMENT
                    .error(
                            e instanceof IllegalStateException
                                    ? String.valueOf(e.getMessage())
                                    : "The commit lacks a part that it needs, or names one that the table does not have")
                    .causedBy(e);
        }
    }

    private static TableMetadata.Builder empty(List<MetadataUpdate> updates) {
        return updates.stream()
                .filter(MetadataUpdate.UpgradeFormatVersion.class::isInstance)
                .map(update ->
                        TableMetadata.buildFromEmpty(((MetadataUpdate.UpgradeFormatVersion) update).formatVersion()))
                .findFirst()
                .orElseGet(TableMetadata::buildFromEmpty);
    }
}
