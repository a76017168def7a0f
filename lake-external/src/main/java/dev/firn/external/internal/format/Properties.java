package dev.firn.external.internal.format;

import java.util.LinkedHashMap;
import java.util.Map;

/** Collects a format's options in the order that they are shown. */
final class Properties {
    private final Map<String, Object> values = new LinkedHashMap<>();

    Properties with(String name, Object value) {
        values.put(name, value);
        return this;
    }

    Properties withSymbol(String name, String symbol) {
        return with(name, symbol.isEmpty() ? "NONE" : symbol);
    }

    Properties withModel(String name, String model) {
        return with(name, model.isEmpty() ? "AUTO" : model);
    }

    Map<String, Object> toMap() {
        return values;
    }
}
