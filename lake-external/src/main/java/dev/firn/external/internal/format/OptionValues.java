package dev.firn.external.internal.format;

import java.util.LinkedHashMap;
import java.util.Map;

/** Collects a format's options in the order that they are shown. */
final class OptionValues {
    private final Map<String, Object> values = new LinkedHashMap<>();

    OptionValues with(String name, Object value) {
        values.put(name, value);
        return this;
    }

    OptionValues withSymbol(String name, String symbol) {
        return with(name, symbol.isEmpty() ? "NONE" : symbol);
    }

    OptionValues withModel(String name, String model) {
        return with(name, model.isEmpty() ? "AUTO" : model);
    }

    Map<String, Object> toMap() {
        return values;
    }
}
