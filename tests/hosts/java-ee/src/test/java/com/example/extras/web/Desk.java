package com.example.extras.web;

import java.security.Principal;
import javax.annotation.security.RolesAllowed;
import javax.enterprise.context.ApplicationScoped;
import javax.inject.Inject;
import javax.inject.Named;
import javax.servlet.http.HttpServletRequest;

/** Asks the request who calls, as older code does. */
@Named
@ApplicationScoped
public class Desk {
  @Inject private HttpServletRequest request;

  public String who() {
    Principal user = request.getUserPrincipal();
    String name = user == null ? null : user.getName();
    return request.getRemoteUser() + " " + name + " " + request.isUserInRole("manager");
  }

  public String leavers() {
    return Leavers.NAMES.toString();
  }

  @RolesAllowed("manager")
  public String safe() {
    return "open";
  }
}
