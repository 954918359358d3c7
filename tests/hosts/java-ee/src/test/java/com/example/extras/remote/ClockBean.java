package com.example.extras.remote;

import javax.annotation.Resource;
import javax.annotation.security.RolesAllowed;
import javax.ejb.SessionContext;
import javax.ejb.Stateless;

/** Tells who calls. */
@Stateless(name = "Clock")
@RolesAllowed("manager")
public class ClockBean implements RemoteClock {
  @Resource private SessionContext session;

  @Override
  public String punch(String place) {
    return session.getCallerPrincipal().getName() + " at " + place;
  }
}
