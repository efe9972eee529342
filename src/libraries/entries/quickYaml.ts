export {
  constructFromEvents,
  EVENT_ID,
  COLLECTION_STYLE,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
} from 'js-yaml';
