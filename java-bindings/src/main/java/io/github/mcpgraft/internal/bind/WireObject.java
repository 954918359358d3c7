package io.github.mcpgraft.internal.bind;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A bean, or a map with named keys, as an endpoint's request has it. */
final class WireObject {
  final List<WireField> fields = new ArrayList<>();
  final Members members = new Members();

  /** Its place in the model's table, or -1. */
  int tableIndex = -1;

  /** A form names its members as {@code a[b]}, and not as {@code a.b}. */
  boolean keyed;

  /** Something in it is supplied by the server, or lifted. */
  boolean standsAlone;

  boolean complete;

  /** What a caller sent for one. Lifted values are known only once all arguments are read. */
  static final class Sent {
    final WireObject object;
    final Object[] values;

    Sent(WireObject object, Object[] values) {
      this.object = object;
      this.values = values;
    }
  }

  /** The members of a map, which a form names in brackets. */
  static final class Keyed extends LinkedHashMap<String, Object> {
    private static final long serialVersionUID = 1L;
  }

  Reader reader() {
    return in -> new Sent(this, in.values(members.readers()));
  }

  Map<String, Object> members(Object[] own, Object[] arguments, Checked in) throws Exception {
    Map<String, Object> all = keyed ? new Keyed() : new LinkedHashMap<>();
    for (WireField field : fields) {
      Object value = field.value(own, arguments, in);
      if (value != null) {
        all.put(field.key, value == Checked.NULL ? null : value);
      }
    }
    return all;
  }

  /** A value with maps in place of each {@link Sent}. */
  static Object finish(Object value, Object[] arguments, Checked in) throws Exception {
    if (value instanceof Sent) {
      return ((Sent) value).object.members(((Sent) value).values, arguments, in);
    } else if (value instanceof List) {
      List<Object> items = new ArrayList<>();
      for (Object item : (List<?>) value) {
        items.add(finish(item, arguments, in));
      }
      return items;
    } else if (value instanceof Keyed) {
      Keyed entries = new Keyed();
      for (Map.Entry<String, Object> entry : ((Keyed) value).entrySet()) {
        entries.put(entry.getKey(), finish(entry.getValue(), arguments, in));
      }
      return entries;
    }
    return value;
  }
}
