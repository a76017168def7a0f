package dev.firn.external.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.engine.internal.warehouse.ParquetFiles;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.ParquetFooter.Member;
import dev.firn.external.internal.read.ParquetFooter.Shape;
import dev.firn.sql.internal.function.Functions;
import dev.firn.sql.internal.json.Json;
import dev.firn.sql.internal.plan.Arguments;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Operation;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The records of Parquet files, which the warehouse reads itself. */
final class ParquetRecords {
    private static final Operation AS_TEXT = Operation.java("PARQUET_BINARY_AS_TEXT", ParquetRecords::asText);

    private ParquetRecords() {}

    /** Returns the records of files that are grouped by footer, and numbered through the groups in order. */
    static Plan read(
            FileFormat.Parquet format,
            Map<ParquetFooter, List<LocalCopy>> groups,
            RecordColumns columns,
            List<MemberReads.Read> reads) {
        List<Plan> plans = new ArrayList<>();
        int first = 0;
        for (Map.Entry<ParquetFooter, List<LocalCopy>> group : groups.entrySet()) {
            plans.add(read(format, group.getKey(), group.getValue(), first, columns, reads));
            first += group.getValue().size();
        }
        List<Column> output = new ArrayList<>(columns.all());
        reads.forEach(each -> output.add(each.column()));
        return Plans.unionAll(plans, output);
    }

    private static Plan read(
            FileFormat.Parquet format,
            ParquetFooter footer,
            List<LocalCopy> files,
            int first,
            RecordColumns columns,
            List<MemberReads.Read> reads) {
        List<Member> members = footer.members(files.get(0).name());
        Plan scan = Plan.Scan.of(new ParquetFiles(
                files.stream().map(LocalCopy::path).toList(),
                members.stream().map(Member::field).toList(),
                members.stream()
                        .filter(member -> member.shape() == Shape.NESTED)
                        .map(member -> member.field().name())
                        .collect(Collectors.toSet())));
        List<Column> read = scan.output();
        List<Assignment> values = new ArrayList<>();
        values.add(Assignment.of("FILE", plus(read.get(members.size()), first)));
        values.add(Assignment.of("ROW", plus(read.get(members.size() + 1), 1)));
        if (!columns.parts().isEmpty()) {
            values.add(Assignment.of("VALUE", whole(format, members, read)));
        }
        reads.forEach(each -> values.add(Assignment.of(each.member(), alone(format, members, read, each))));
        return new Plan.Project(scan, values);
    }

    /** Gives what a read would on the whole record: by a plain cast where that is the same, else on a record of one. */
    private static Expr alone(
            FileFormat.Parquet format, List<Member> members, List<Column> columns, MemberReads.Read read) {
        int index =
                members.stream().map(member -> member.field().name()).toList().indexOf(read.member());
        if (index < 0) {
            return Exprs.nullOf(read.expr().type());
        }
        SqlType stored = columns.get(index).type();
        Optional<SqlType> direct = read.castTo()
                .filter(type -> members.get(index).shape() == Shape.SCALAR)
                .filter(type -> type.kind() == stored.kind() || (type.isNumeric() && stored.isNumeric()));
        if (direct.isPresent()) {
            return Functions.cast(columns.get(index).reference(), direct.get());
        }
        Column record = Exprs.columns(read.expr()).iterator().next();
        Expr single = whole(format, members.subList(index, index + 1), columns.subList(index, index + 1));
        return Exprs.substitute(read.expr(), Map.of(record, single));
    }

    private static Expr plus(Column column, long addend) {
        return Functions.call("+", column.reference(), Exprs.of(addend));
    }

    private static Expr whole(FileFormat.Parquet format, List<Member> members, List<Column> columns) {
        Expr ifNull = new Expr.Constant(format.useVectorizedScanner() ? Json.text(Json.NULL) : null, SqlType.VARIANT);
        boolean bytesAreText = format.binaryAsText() && !format.useVectorizedScanner();
        List<Expr> pairs = new ArrayList<>();
        for (int i = 0; i < members.size(); i++) {
            Expr name = Exprs.of(members.get(i).field().name());
            Expr stored = columns.get(i).reference();
            Expr value = switch (members.get(i).shape()) {
                case SCALAR, NESTED -> stored;
                case JSON_TEXT -> Functions.call("PARSE_JSON", stored);
                case RAW_BYTES ->
                    bytesAreText
                            ? new Expr.Call(AS_TEXT, List.of(stored, name), SqlType.VARCHAR, Position.NONE)
                            : stored;
            };
            pairs.add(name);
            pairs.add(Functions.call("COALESCE", Functions.cast(value, SqlType.VARIANT), ifNull));
        }
        return Functions.cast(Functions.call("OBJECT_CONSTRUCT", pairs.toArray(Expr[]::new)), SqlType.VARIANT);
    }

    private static String asText(Arguments arguments) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap((byte[]) arguments.value(0));
            return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException e) {
            throw ErrorCode.MALFORMED_DATA
                    .error("Parquet column \"" + arguments.text(1) + "\" holds bytes that are not UTF-8")
                    .withRemedy("Set BINARY_AS_TEXT = FALSE in the file format.");
        }
    }
}
