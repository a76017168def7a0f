package dev.firn.catalog.spi.schema;

import dev.firn.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Matches the members of a structured column's new type with those of its old one. */
final class MemberIds {
    private MemberIds() {}

    /** Returns the wanted field, in which whatever the old one has too keeps its id, and so its values. */
    static NestedField carriedOver(NestedField old, NestedField wanted, boolean byPlace) {
        Type type = wanted.type();
        if (type.isNestedType()) {
            List<NestedField> before = old.type().asNestedType().fields();
            List<NestedField> parts = new ArrayList<>();
            for (NestedField part : type.asNestedType().fields()) {
                Optional<NestedField> match = byPlace
                        ? Optional.of(before.get(parts.size()))
                        : before.stream()
                                .filter(each -> each.name().equals(part.name()))
                                .findFirst();
                parts.add(match.map(each -> carriedOver(each, part, byPlace)).orElse(part));
            }
            type = withParts(type, parts);
        } else if (!TypeUtil.isPromotionAllowed(old.type(), type.asPrimitiveType())) {
            throw ErrorCode.TYPE_MISMATCH
                    .error("Member " + old.name() + " cannot change from Iceberg's " + old.type() + " to " + type)
                    .withRemedy("A member can be widened: INT to LONG, FLOAT to DOUBLE, or a NUMBER to more digits.");
        }
        return NestedField.from(wanted).withId(old.fieldId()).ofType(type).build();
    }

    private static Type withParts(Type type, List<NestedField> parts) {
        NestedField first = parts.get(0);
        return switch (type.typeId()) {
            case LIST -> Types.ListType.ofOptional(first.fieldId(), first.type());
            case MAP ->
                Types.MapType.ofOptional(
                        first.fieldId(),
                        parts.get(1).fieldId(),
                        first.type(),
                        parts.get(1).type());
            default -> Types.StructType.of(parts);
        };
    }
}
