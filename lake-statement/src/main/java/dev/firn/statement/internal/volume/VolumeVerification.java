package dev.firn.statement.internal.volume;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.VolumeProbe;
import dev.firn.volume.spi.file.FileOperation.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** The function that tries out a volume. */
final class VolumeVerification {
    static final String NAME = "SYSTEM$VERIFY_EXTERNAL_VOLUME";

    private static final String PASSED = "PASSED";
    private static final String SKIPPED = "SKIPPED";

    private VolumeVerification() {}

    static SqlFunction function(StatementContext context) {
        return SqlFunction.scalar(
                NAME + "(volume_name)",
                "Writes, reads, lists and deletes a file in a volume, and returns JSON text with how each went.",
                call -> Exprs.of(verify(Name.parse(call.constant(0, SqlType.VARCHAR, String.class)), context)));
    }

    private static String verify(Name name, StatementContext context) {
        ExternalVolume volume = context.require(Kinds.EXTERNAL_VOLUME, name).definition();
        SortedMap<String, Object> report = Json.newObject();
        report.put("storageLocationName", volume.locations().get(0).name());
        report.put("location", volume.active().url());
        VolumeProbe probe = new VolumeProbe(Map.of());
        Optional<FirnException> unopened = Optional.empty();
        try {
            Volume files = context.engine().catalog().volumes().open(volume.active());
            probe = volume.allowWrites() && !context.isDryRun()
                    ? VolumeProbe.ofWriting(files)
                    : VolumeProbe.ofReading(files);
        } catch (FirnException e) {
            unopened = Optional.of(e);
        }
        report.put("storageLocationSelectionResult", outcome(unopened));
        for (Kind kind : List.of(Kind.WRITE, Kind.READ, Kind.LIST, Kind.DELETE)) {
            Optional<FirnException> tried = probe.tried().get(kind);
            report.put(kind.name().toLowerCase(Locale.ROOT) + "Result", tried == null ? SKIPPED : outcome(tried));
        }
        boolean assumed = volume.active().role() != null && probe.tried().containsValue(Optional.empty());
        report.put("awsRoleArnValidationResult", assumed ? PASSED : SKIPPED);
        report.put("success", unopened.isEmpty() && probe.failure().isEmpty());
        return Json.text(report);
    }

    private static String outcome(Optional<FirnException> failure) {
        return failure.map(cause -> "FAILED: " + cause.problem()).orElse(PASSED);
    }
}
