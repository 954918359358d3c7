package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import java.util.HashMap;
import java.util.Map;

/**
 * What an output schema promises of a value. Erasure lets old code put anything in a typed list or
 * map, so each value is held to the promise as it is written.
 */
final class Shape {
  private static final byte[] QUOTE = {'"'};

  /** The JSON type. */
  enum Form {
    ANY,
    STRING,
    INTEGER,
    NUMBER,
    BOOLEAN,
    ARRAY,
    OBJECT
  }

  static final Shape ANY = new Shape(Form.ANY);

  final Map<String, Shape> properties = new HashMap<>(0);

  /** The shape of an array's items, and of the properties that are not listed. */
  Shape items = ANY;

  private final Form form;

  Shape(Form form) {
    this.form = form;
  }

  static Shape itemsOf(Shape shape) {
    return shape == null || shape == ANY ? shape : shape.items;
  }

  static Shape propertyOf(Shape shape, String name) {
    return shape == null || shape == ANY ? shape : shape.properties.getOrDefault(name, shape.items);
  }

  /** Whether the value written from {@code start} fits; a scalar is quoted if that makes it fit. */
  boolean conform(Buffer out, int start) {
    Form written = form == Form.ANY ? form : formOf(out, start);
    if (written == form || (form == Form.NUMBER && written == Form.INTEGER)) {
      return true;
    }
    if (form != Form.STRING || written == Form.ARRAY || written == Form.OBJECT) {
      return false;
    }
    JsonOut.insert(out, start, QUOTE);
    out.append(QUOTE);
    return true;
  }

  private static Form formOf(Buffer out, int start) {
    switch (out.bytes[start]) {
      case '"':
        return Form.STRING;
      case '[':
        return Form.ARRAY;
      case '{':
        return Form.OBJECT;
      case 't':
      case 'f':
        return Form.BOOLEAN;
      default:
        for (int i = start; i < out.size; i++) {
          if (out.bytes[i] == '.' || out.bytes[i] == 'E') {
            return Form.NUMBER;
          }
        }
        return Form.INTEGER;
    }
  }
}
