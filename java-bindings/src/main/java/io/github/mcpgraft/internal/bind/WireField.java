package io.github.mcpgraft.internal.bind;

import java.util.Map;

/** One value of an endpoint's request, and where it comes from. */
final class WireField {
  /** Its name in the request. */
  final String key;

  /** Its name among the tool's own arguments, or null. */
  String argument;

  /** Its place among the caller's values; -1 if the caller does not send it as one value. */
  int index = -1;

  /** That place is among the tool's own arguments, however deep the value lies. */
  boolean lifted;

  /** Gives the value that the server supplies, or null. */
  Reader supplied;

  /** If it is a bean or a map with named keys, that. */
  WireObject object;

  WireField(String key) {
    this.key = key;
  }

  /** Whether it can have a value though the caller sends nothing in its place. */
  boolean standsAlone() {
    return lifted || supplied != null || (object != null && object.standsAlone);
  }

  /**
   * Maps, lists and scalars; {@link Checked#NULL} if it is cleared, and null if it is absent.
   *
   * @param own the values of the object around it, or null if the caller sent none
   */
  Object value(Object[] own, Object[] arguments, Checked in) throws Exception {
    if (supplied != null) {
      return supplied.read(in);
    }
    Object[] source = lifted ? arguments : own;
    Object sent = index < 0 || source == null ? null : source[index];
    if (sent != null || object == null || !object.standsAlone) {
      return WireObject.finish(sent, arguments, in);
    }
    Map<String, Object> members = object.members(null, arguments, in);
    return members.isEmpty() ? null : members;
  }
}
