package dev.firn.external.internal.read.record;

import dev.firn.external.internal.format.FileFormat;
import dev.firn.sql.spi.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records whose fields are in the order of a {@link RecordLayout}. The members of a document become their canonical text. */
public final class ArrangedRecords extends Records.Derived {
    private static final int MAX_NOTED = 100;

    private final FileFormat format;
    private final RecordLayout layout;
    private List<String> names = List.of();
    private int[] found;
    private final BitSet matched = new BitSet();
    private final Set<String> unmatched = new LinkedHashSet<>();

    private ArrangedRecords(Records source, FileFormat format, RecordLayout layout) throws MalformedFileException {
        super(source);
        this.format = format;
        this.layout = layout;
        this.found = format instanceof FileFormat.Csv && source.header().isEmpty()
                ? IntStream.range(0, layout.columns().size()).toArray()
                : layout.find(source.header(), format.detection().isPresent());
        Optional<String> ambiguity = layout.ambiguity(found);
        if (ambiguity.isPresent()) {
            throw MalformedFileException.ofFile(
                    ambiguity.get(), here(), "Give the columns of the header different names.");
        }
        note(source.header());
    }

    @Override
    public Optional<Item> next() throws IOException {
        Optional<Item> item = source.next();
        if (item.isEmpty()) {
            return item;
        }
        return Optional.of(new Records.Fields(
                item.get() instanceof Records.Fields fields
                        ? arranged(fields.values())
                        : members(((Document) item.get()).tree())));
    }

    private List<@Nullable String> arranged(List<@Nullable String> fields) throws MalformedFileException {
        boolean headed = !source.header().isEmpty();
        int expected = headed ? source.header().size() : found.length;
        if (fields.size() != expected && ((FileFormat.Csv) format).errorOnColumnCountMismatch()) {
            throw MalformedFileException.ofRecord(
                    "the number of columns in the record (" + fields.size() + ") is not that of the "
                            + (headed ? "header" : "table") + " (" + expected + ")",
                    source.spot(expected + 1).orElseThrow(),
                    OptionHints.forCount((FileFormat.Csv) format, source.text(), fields.size()));
        }
        List<@Nullable String> values = new ArrayList<>(found.length);
        for (int index : found) {
            values.add(index >= 0 && index < fields.size() ? fields.get(index) : null);
        }
        return values;
    }

    private List<@Nullable String> members(Object tree) throws MalformedFileException {
        if (!(tree instanceof Map<?, ?> members)) {
            throw MalformedFileException.ofRecord(
                    "the record is not an object, so it has no columns to match",
                    here(),
                    tree instanceof List ? "Set STRIP_OUTER_ARRAY = TRUE." : "");
        }
        List<String> keys = members.keySet().stream().map(String.class::cast).toList();
        if (!keys.equals(names)) {
            names = keys;
            found = layout.find(keys, format.detection().isPresent());
            note(keys);
        }
        if (format.detection().isPresent()
                && !keys.isEmpty()
                && Arrays.stream(found).allMatch(index -> index == -1)) {
            throw MalformedFileException.ofRecord(
                    "no key names a column of the table: the record has " + HeaderNames.listed(keys),
                    here(),
                    "If the rows are in an array inside it, load them with FLATTEN.");
        }
        Optional<String> ambiguity = layout.ambiguity(found);
        if (ambiguity.isPresent()) {
            throw MalformedFileException.ofRecord(
                    ambiguity.get(), here(), "Set MATCH_BY_COLUMN_NAME = CASE_SENSITIVE.");
        }
        List<@Nullable String> values = new ArrayList<>(found.length);
        for (int index : found) {
            values.add(index < 0 ? null : member(Objects.requireNonNull(members.get(keys.get(index)))));
        }
        return values;
    }

    private @Nullable String member(Object tree) {
        if (!(tree instanceof String string)) {
            // Only JSON has a null of its own.
            return tree.equals(Json.NULL) && !(format instanceof FileFormat.Json) ? null : Json.text(tree);
        }
        String text = format.values().trimSpace() ? string.strip() : string;
        return format.values().nullIf().contains(text) ? null : Json.text(text);
    }

    private void note(List<String> present) {
        Set<Integer> taken = Arrays.stream(found).boxed().collect(Collectors.toSet());
        IntStream.range(0, found.length).filter(i -> found[i] >= 0).forEach(matched::set);
        IntStream.range(0, present.size())
                .filter(i -> !taken.contains(i) && unmatched.size() < MAX_NOTED)
                .forEach(i -> unmatched.add(present.get(i)));
    }

    /**
     * Returns the warnings. Unmatched columns are reported only under AUTO_DETECT; otherwise the statement asked for
     * them.
     */
    @Override
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(source.warnings());
        List<String> missing = IntStream.range(0, found.length)
                .filter(i -> !matched.get(i))
                .mapToObj(i -> layout.columns().get(i).name())
                .toList();
        if (format.detection().isPresent()) {
            warnings.addAll(RecordLayout.mismatch(List.copyOf(unmatched), matched.isEmpty() ? List.of() : missing));
        }
        return warnings;
    }

    private Spot here() {
        return source.spot(0).orElse(Spot.START);
    }

    @Override
    public Optional<Spot> spot(int field) {
        return source.spot(field < 1 ? 0 : found[field - 1] + 1);
    }

    /** Returns records in the order of a layout, or as they are if it has no columns. A failure closes them. */
    public static Records of(Records records, FileFormat format, RecordLayout layout) throws IOException {
        try {
            return layout.columns().isEmpty() ? records : new ArrangedRecords(records, format, layout);
        } catch (IOException e) {
            records.close();
            throw e;
        }
    }
}
