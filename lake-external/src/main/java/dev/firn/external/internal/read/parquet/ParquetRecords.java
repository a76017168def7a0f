package dev.firn.external.internal.read.parquet;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.parquet.ParquetFooters;
import dev.firn.engine.spi.parquet.StoredColumns;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.batch.FileBatch;
import dev.firn.external.internal.read.batch.FileTally;
import dev.firn.external.internal.read.batch.MemberRead;
import dev.firn.external.internal.read.batch.NamedField;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.parquet.ParquetFooter.Member;
import dev.firn.external.internal.read.parquet.ParquetFooter.Shape;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.jspecify.annotations.Nullable;

/** The records of Parquet files with one schema, which DuckDB reads itself. */
public final class ParquetRecords {
    private static final Operation AS_TEXT = Operation.java("PARQUET_BINARY_AS_TEXT", ParquetRecords::asText);

    private final FileFormat.Parquet format;
    private final RecordColumns columns;
    private final List<Member> members;
    private final List<String> names;
    private final Plan scan;
    private final Map<Expr, Integer> matched = new HashMap<>();
    private final Map<Expr, Integer> named = new HashMap<>();

    private ParquetRecords(
            FileFormat.Parquet format,
            RecordLayout layout,
            RecordColumns columns,
            ParquetFooter footer,
            StoredColumns stored,
            List<FileTally> files) {
        LocalCopy first = files.get(0).file();
        this.format = format;
        this.columns = columns;
        this.members = footer.members(first.name());
        this.names = members.stream().map(member -> member.field().name()).toList();
        this.scan = Plan.Scan.of(new ParquetFiles(
                files.stream().map(file -> file.file().path()).toList(),
                files.stream().map(file -> file.file().name()).toList(),
                members.stream().map(Member::field).toList(),
                members.stream()
                        .filter(member -> member.shape() == Shape.NESTED)
                        .map(member -> member.field().name())
                        .collect(Collectors.toSet()),
                IntStream.range(0, names.size()).boxed().collect(Collectors.toMap(names::get, stored.columns()::get)),
                Map.of()));
        int[] found = layout.find(names, false);
        columns.parts().tailMap(1).forEach((position, part) -> matched.put(part.reference(), found[position - 1]));
        List<Integer> indexes = NamedField.find(columns.named().keySet(), names);
        NamedField.ambiguity(columns.named().keySet(), indexes).ifPresent(problem -> {
            throw ErrorCode.AMBIGUOUS_NAME
                    .error("In file " + first.name() + ", " + problem)
                    .withRemedy(NamedField.REMEDY);
        });
        columns.named().values().forEach(column -> named.put(column.reference(), indexes.get(named.size())));
    }

    /** Returns a batch for each schema among the files. When lenient, one that is not Parquet is noted in its tally. */
    public static List<FileBatch> batches(
            FileFormat.Parquet format,
            RecordLayout layout,
            List<FileTally> files,
            RecordColumns columns,
            boolean lenient) {
        Map<ParquetFooter, List<FileTally>> groups = new LinkedHashMap<>();
        Map<ParquetFooter, StoredColumns> stored = new HashMap<>();
        for (FileTally file : files) {
            try {
                FileMetaData metadata = ParquetFooter.read(file.file());
                file.count(ParquetFooters.rowCount(metadata));
                StoredColumns own = StoredColumns.of(metadata);
                ParquetFooter footer = new ParquetFooter(metadata.getSchema(), own.calendars());
                stored.merge(footer, own, StoredColumns::and);
                groups.computeIfAbsent(footer, unused -> new ArrayList<>()).add(file);
            } catch (IOException e) {
                if (!lenient || !(e instanceof MalformedFileException malformed)) {
                    throw file.file().failure(e);
                }
                file.count(1);
                file.abandon(malformed.problem());
            }
        }
        List<FileBatch> batches = new ArrayList<>();
        groups.forEach((footer, group) -> {
            ParquetRecords records = new ParquetRecords(
                    format, layout, columns, footer, Objects.requireNonNull(stored.get(footer)), group);
            batches.add(new FileBatch(
                    group,
                    records.scan,
                    records.stored(records.members.size()),
                    formula -> Exprs.replace(formula, records::adapt)));
        });
        return batches;
    }

    private @Nullable Expr adapt(Expr expr) {
        Column whole = columns.parts().get(RecordColumns.WHOLE);
        if (expr.equals(columns.rowNumber().reference())) {
            return Functions.call("+", stored(members.size() + 1), Exprs.of(1));
        } else if (whole != null && expr.equals(whole.reference())) {
            return whole();
        }
        boolean cast = MemberRead.isCast(expr);
        Expr operand = cast ? expr.operands().get(0) : expr;
        Integer index = matched.getOrDefault(operand, named.get(operand));
        // Like a path into the record, a named field is not subject to TRIM_SPACE and NULL_IF.
        UnaryOperator<Expr> clean = named.containsKey(operand) ? value -> value : this::cleaned;
        if (index == null) {
            return MemberRead.of(expr, columns).map(this::alone).orElse(null);
        } else if (index < 0) {
            return Exprs.nullOf(expr.type());
        } else if (cast) {
            return isDirect(index, expr.type()) ? Functions.cast(clean.apply(stored(index)), expr.type()) : null;
        }
        return Functions.cast(clean.apply(value(index)), SqlType.VARIANT);
    }

    /**
     * Computes a read of one member from its Parquet column alone: by a plain cast if that gives the same, else over a
     * record of that one member.
     */
    private Expr alone(MemberRead read) {
        int index = names.indexOf(read.member());
        if (index < 0) {
            return Exprs.nullOf(read.expr().type());
        }
        return read.castTo()
                .filter(type -> members.get(index).shape() == Shape.SCALAR && isDirect(index, type))
                .map(type -> Functions.cast(stored(index), type))
                .orElseGet(() -> read.over(member(index), columns));
    }

    private boolean isDirect(int index, SqlType type) {
        SqlType stored = stored(index).type();
        return members.get(index).shape() != Shape.NESTED
                && members.get(index).shape() != Shape.JSON_TEXT
                && (type.kind() == stored.kind() || (type.isNumeric() && stored.isNumeric()));
    }

    /** Applies TRIM_SPACE and NULL_IF. */
    private Expr cleaned(Expr value) {
        if (value.type().kind() != SqlType.Kind.VARCHAR) {
            return value;
        }
        List<Expr> nulls =
                format.values().nullIf().stream().<Expr>map(Exprs::of).toList();
        Expr text = format.values().trimSpace() ? Functions.call("TRIM", value, Exprs.of(" \t\r\n")) : value;
        return nulls.isEmpty()
                ? text
                : Exprs.let(text, self -> Exprs.when(new Expr.In(self, nulls), Exprs.nullOf(self.type()), self));
    }

    private Expr whole() {
        List<Expr> pairs = new ArrayList<>();
        for (int i = 0; i < members.size(); i++) {
            pairs.add(Exprs.of(names.get(i)));
            pairs.add(member(i));
        }
        return Functions.cast(Functions.call("OBJECT_CONSTRUCT", pairs.toArray(Expr[]::new)), SqlType.VARIANT);
    }

    private Expr member(int index) {
        Expr ifNull = new Expr.Constant(format.useVectorizedScanner() ? Json.text(Json.NULL) : null, SqlType.VARIANT);
        return Functions.call("COALESCE", Functions.cast(value(index), SqlType.VARIANT), ifNull);
    }

    private Expr value(int index) {
        Expr stored = stored(index);
        return switch (members.get(index).shape()) {
            case SCALAR, NESTED -> stored;
            case JSON_TEXT -> Functions.call("PARSE_JSON", stored);
            case RAW_BYTES ->
                format.binaryAsText() && !format.useVectorizedScanner()
                        ? new Expr.Call(
                                AS_TEXT,
                                List.of(
                                        stored,
                                        Exprs.of(names.get(index)),
                                        Exprs.of(format.replaceInvalidCharacters())),
                                SqlType.VARCHAR,
                                Position.NONE)
                        : stored;
        };
    }

    private Expr stored(int index) {
        return scan.output().get(index).reference();
    }

    private static String asText(Arguments arguments) {
        byte[] bytes = (byte[]) arguments.value(0);
        try {
            return arguments.flag(2)
                    ? new String(bytes, StandardCharsets.UTF_8)
                    : StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(bytes))
                            .toString();
        } catch (CharacterCodingException e) {
            throw ErrorCode.MALFORMED_DATA
                    .error("Parquet column \"" + arguments.text(1) + "\" holds bytes that are not UTF-8")
                    .withRemedy("Set BINARY_AS_TEXT = FALSE in the file format.");
        }
    }
}
