package com.example.extras.web;

import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import javax.servlet.ServletRequestEvent;
import javax.servlet.ServletRequestListener;
import javax.servlet.annotation.WebListener;
import javax.servlet.http.HttpServletRequest;

/** Notes whom each request shows as it ends. */
@WebListener
public class Leavers implements ServletRequestListener {
  static final Set<String> NAMES = new ConcurrentSkipListSet<>();

  @Override
  public void requestInitialized(ServletRequestEvent event) {}

  @Override
  public void requestDestroyed(ServletRequestEvent event) {
    NAMES.add(String.valueOf(((HttpServletRequest) event.getServletRequest()).getRemoteUser()));
  }
}
